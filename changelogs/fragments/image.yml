---
bugfixes:
  - The execution environment leaves out ``aiobotocore``, which no module uses. Its build no longer tries dozens of versions, and gets the newest ``boto3``.
