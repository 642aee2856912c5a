"""Games on disk or on S3, as partitioned Parquet. docs/store.md gives the format."""
