"""The ipa stack, through site.yml and destroy.yml."""
