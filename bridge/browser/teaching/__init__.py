"""Recording a job that a person does by hand."""
