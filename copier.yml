# `grounding-kit new` renders this template with what it found in the source, and so answers none of these questions.
# They are for plain `copier copy`, which describes one clean CSV file.
_min_copier_version: "9.0"
_subdirectory: template
_envops:
  keep_trailing_newline: true
  trim_blocks: true
  lstrip_blocks: true
_message_after_copy: |
  Next, in the project's folder: pip install ".[test]", then grounding-kit eval generate

project_name:
  type: str
  help: The project's name
  default: "{{ _folder_name }}"

csv_file:
  type: str
  help: A CSV file, named from the project's folder. Leave it empty to start on a few invented rows
  default: ""
  when: &by_hand "{{ sources_yaml is not defined and example is not defined }}"

time_column:
  type: str
  help: Its date column, written as YYYY-MM-DD
  default: date
  when: &own_file "{{ csv_file != '' }}"

value_column:
  type: str
  help: The column to add up
  default: amount
  when: *own_file

dimension_column:
  type: str
  help: A column to filter and group by
  default: region
  when: *own_file

metric_name:
  type: str
  help: What to call the total
  default: revenue
  when: *by_hand
  validator: "{% if not metric_name | regex_search('^[A-Za-z][A-Za-z0-9_]*$') %}Use letters, digits and _.{% endif %}"

with_sample:
  type: bool
  default: "{{ sources_yaml is not defined and example is not defined and csv_file == '' }}"
  when: false

kit_url:
  type: str
  help: Where pip installs grounding-kit from. It is on no package index
  default: >-
    {%- set source = _copier_answers._src_path -%}
    {%- if source.startswith('gh:') -%}git+https://github.com/{{ source[3:] }}
    {%- elif source.startswith('git@') -%}git+ssh://{{ source | replace(':', '/') }}
    {%- elif '://' in source -%}git+{{ source.removeprefix('git+') }}
    {%- else -%}git+file:///{{ (source | realpath | replace('\\', '/')).lstrip('/') | urlencode }}
    {%- endif -%}
  when: "{{ kit_wheel is not defined }}"
