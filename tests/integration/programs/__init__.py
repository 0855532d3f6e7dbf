"""Our functions beside a real program, with no playbook and no server."""
