"""The parts of the brain language that Python runs: collections, containers and records.

    requests            the table of the actions that run here
    transaction_runner  running commands that use records, and the queue of those that rules start
    channels            publishing to other zones, and delivering what they publish
    container_exchange  an `exchange` that has a container on one side
    bag_exchange        an `exchange` among bags
    record_words        what expressions can do with records and rankings
    collection_words    what expressions can do with a collection
    words               declaring terms and actions that Python runs
    runtime             converting values, and reading and writing where they are held
    transaction         the reads and the pending writes of one attempt
    record_names        the names under which renamed types and fields are stored
    record_fields       the values that a field can hold
    lookups             what a transaction asks about the world beyond its zone

Each may import only those listed below it. All of it runs within the step, so it does no I/O. An
expression changes nothing: it describes an action as a *request*, which the action then performs.
"""
