"""The judges that recipes are made of."""
