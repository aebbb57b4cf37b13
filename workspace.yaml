# Loads the knowledge base that STRATA_KB names (default: ./kb). DAGSTER_HOME must be the instance that owns it.
load_from:
  - python_module:
      module_name: dagster_project.definitions
      location_name: strata
