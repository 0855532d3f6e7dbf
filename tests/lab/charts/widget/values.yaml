---
spec: {}
finalizers: []
