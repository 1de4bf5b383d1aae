title: Failed
detail: The job failed.
next_action: Start it again.
