"""The workbench's panes and dialogs."""
