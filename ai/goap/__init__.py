"""Plans.

beliefs     what is so, and what an operator would make of it
searching   finding the cheapest plan
following   beginning its steps, and noticing when it has gone wrong
duties      the steps that a squad gives its members
"""
