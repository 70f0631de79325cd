"""Programs that run inside an app's sandbox. They import only the standard library."""
