load_from:
  - python_module:
      module_name: crawl_assets.definitions
      location_name: yardwatch
