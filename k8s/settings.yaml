# The settings of the Jobs. After a change, run `make manifests`.
# On AWS nobody can own a bucket of this name, so until you name your own, no data can reach a stranger's.
archive: s3://amzn-s3-demo-bucket/archive
out: s3://amzn-s3-demo-bucket/workspace
