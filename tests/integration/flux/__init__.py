"""The flux stack, through site.yml and destroy.yml."""
