"""Uses boto3 on the endpoint and bucket given, and prints what it made and saw as JSON."""
import json
import sys

import boto3
from botocore.config import Config

endpoint, bucket = sys.argv[1:]


def client(signature):
    config = Config(signature_version=signature, s3={"addressing_style": "path"}, retries={"max_attempts": 0})
    return boto3.client("s3", endpoint_url=endpoint, config=config)


v2 = client("s3")
v4 = client("s3v4")
address = {"Bucket": bucket, "Key": "é &+.txt"}

# Some releases of botocore sign a subresource twice under version 2, so this call takes version 4.
v4.put_bucket_versioning(Bucket=bucket, VersioningConfiguration={"Status": "Enabled"})
first = v2.put_object(**address, Body=b"first", Metadata={"n": "1"})["VersionId"]
v4.put_object(**address, Body=b"second")
marker = v4.delete_object(**address)["VersionId"]
pages = v4.get_paginator("list_object_versions").paginate(Bucket=bucket, PaginationConfig={"PageSize": 1})
sizes = [entry.get("Size") for page in pages for entry in page.get("DeleteMarkers", []) + page.get("Versions", [])]
v2.delete_object(**address, VersionId=marker)

form = {"Fields": {"acl": "public-read"}, "Conditions": [{"acl": "public-read"}, ["content-length-range", 1, 5]]}
print(json.dumps({
    "sizes": sizes,
    "current": v2.get_object(**address)["Body"].read().decode(),
    "getUrl": v2.generate_presigned_url("get_object", {**address, "VersionId": first, "ResponseContentType": "text/csv"}),
    "putUrl": v2.generate_presigned_url("put_object", {"Bucket": bucket, "Key": "put", "ContentType": "text/plain"}),
    "forms": [s3.generate_presigned_post(bucket, "forms/${filename}", **form) for s3 in (v2, v4)],
}))
