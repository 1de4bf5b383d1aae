"""Reading a project's files into the model. `project.py` is where it starts."""
