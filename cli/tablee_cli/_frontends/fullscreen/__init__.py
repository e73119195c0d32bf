"""The full-screen console. Importing `app` loads prompt_toolkit."""
