"""Learning from recorded examples, away from the server.

examples    their file
collecting  getting them from scenarios and recordings
networks    training a network on them
thresholds  fitting one number to them
"""
