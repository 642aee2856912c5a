"""From a report to what a user sees: a folder of tables, figures and one page, and runs in MLflow."""
