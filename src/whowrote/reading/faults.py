"""What is said of a file that cannot be read, whatever its format."""

ENCRYPTED = "This file is encrypted. Save a copy without a password."
DAMAGED = "This file is damaged or incomplete. Ask for it again, or save a new copy."
