"""The parts of the brain language that Python runs: collections, containers and records.

    requests            the table of the actions that run here
    container_exchange  an `exchange` that has a container on one side
    collection_words    what expressions can do with a collection
    runtime             converting values, and reading and writing where they are held

Each may import only those listed below it. All of it runs within the step, so it does no I/O. An
expression changes nothing: it describes an action as a *request*, which the action then performs.
"""
