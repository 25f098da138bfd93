"""Usage: schema_verdicts.py SCHEMA DOCUMENTS

Prints a line for each line of JSON: empty, or why the schema refuses it.
"""
import json
import pathlib
import sys

import jsonschema

schema_file = pathlib.Path(sys.argv[1]).resolve()
schema = json.loads(schema_file.read_bytes())
jsonschema.Draft7Validator.check_schema(schema)
validator = jsonschema.Draft7Validator(schema, resolver=jsonschema.RefResolver(schema_file.as_uri(), schema))
for line in pathlib.Path(sys.argv[2]).read_bytes().splitlines():
    error = next(validator.iter_errors(json.loads(line)), None)
    print("" if error is None else ascii(error.message)[:200])
