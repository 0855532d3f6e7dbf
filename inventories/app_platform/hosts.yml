---
app_platform:
  hosts:
    production:
