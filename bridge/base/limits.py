"""The limits that are not settings. `docs/reference.md` states each one."""

TOOLS = 5_000
# The ordinary forms of one document, and the choices of one of their fields that its schema lists.
FORMS = 100
FORM_CHOICES = 200
SCHEMA_CHARACTERS = 256_000
DESCRIPTION_CHARACTERS = 32_000
# Levels of JSON nesting. The MCP SDKs' parsers give up at around 200.
SCHEMA_DEPTH = 64
VALUE_DEPTH = 100
# What writing out a schema's references may add to it, and down to which level of subschemas.
INLINED_CHARACTERS = 64_000
INLINED_DEPTH = 24
OUTPUT_CHECK_SECONDS = 1.0
ARGUMENT_CHARACTERS = 8_000_000
RESULT_CHARACTERS = 32_000_000
GENERATED_ITEMS = 1_000_000
# How much of a page's text one `webmcp_read_page` returns, and how much is added to a call's result.
PAGE_TEXT = 20_000
LANDING_TEXT = 4_000
# Characters of elements: for a new page, and for what an act has changed.
SHORT_VIEW = 2_500
CHANGES = 2_500
# Characters of one name or value: in those two, in a snapshot, and in one that `find` or `ref` has narrowed.
SHORT_LINE = 200
SNAPSHOT_LINE = 600
DETAILED_LINE = 6_000
# For each page. Past this, the oldest stop working.
REFERENCES = 50_000
# Providers scale a larger picture down, or refuse it. Its characters are those of base64.
PICTURE_SIDE = 1_568
PICTURE_CHARACTERS = 700_000
REQUESTS_SHOWN = 20
# Beside a write, more successful reads than this are only counted.
READS_SHOWN = 2
# What a person can be expected to read before saying yes.
QUESTION_CHARACTERS = 100_000
ACT_STEPS = 30
# Saved tools: how many a principal may have, and then for each. Columns have the same limit as parameters.
SAVED_TOOLS = 1_000
SAVED_STEPS = 200
SAVED_PARAMETERS = 50
SAVED_ROWS = 1_000
SAVED_DESCRIPTION = 2_000
SAVED_FILE_BYTES = 1_000_000
# How much of the end of a text is typed key by key. What comes before goes in at once.
TYPED_KEYS = 48
UPLOAD_FILES = 1_000
# These three are for each principal. The files of a call stay in memory until it ends.
UPLOAD_BYTES = 250_000_000
RESOURCES = 1_000
KEPT_RESULT_BYTES = 64_000_000
RESOURCE_PART_BYTES = 32_000_000
PDF_BYTES = 25_000_000
FILES_LISTED = 200
TABS_PER_SITE = 16
# For each tab.
PAGE_ERRORS = 100
# The links that are read from one document, and the links that may wait for a visit.
CRAWL_LINKS = 10_000
MANIFEST_BYTES = 2_000_000
REMEMBERED_TOOLS = 200
REMEMBERED_CHARACTERS = 500_000
# Saved storage: the default of `max_storage_bytes`, what a record counts for at least, and the databases of an origin.
STORAGE_BYTES = 10_000_000
LEAST_STORED_BYTES = 200
DATABASES = 500
