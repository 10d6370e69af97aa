# GitHub's own actions are named by version. Any other would have to be named by commit.
rules:
  unpinned-uses:
    config:
      policies:
        actions/*: ref-pin
