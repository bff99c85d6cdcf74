"""FirstRun's command line and the entry points of its deployments."""

import gc
import os

# Imports and parsers make many objects that all live on, and the default would look through them again and again.
gc.set_threshold(50_000)

# Each library reads its switch when it is imported, and every way into FirstRun passes here first.
os.environ.update(
    DO_NOT_TRACK="1",
    PREFECT_SERVER_ANALYTICS_ENABLED="false",
    PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY="false",
    PREFECT_TELEMETRY_ENABLE_RESOURCE_METRICS="false",
    RUNTIME__DLTHUB_TELEMETRY="false",
    GX_ANALYTICS_ENABLED="false",
    PYDANTIC_DISABLE_PLUGINS="__all__",
)
