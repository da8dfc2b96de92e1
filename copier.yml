# No _tasks, _migrations or _jinja_extensions: each would make users pass --trust.
_min_copier_version: "9.19.0"
_subdirectory: template
_exclude:
  - __pycache__
  - "*.py[co]"
  - .DS_Store
  - /_own_hooks*
  - /_handlers*
  - /.codex/.codex-plugin
  - "{% for name in codex_own_files %}/.codex/{{ name.replace('_', '/') }}\n{% endfor %}"
# hooks.json is merged as it is rendered, so an update must not also apply the repository's edits to it
# as a patch. Copier leaves the files named here out of that patch, which it builds after rendering.
_skip_if_exists:
  - "{% if _copier_phase != 'render' %}/.codex/hooks.json{% endif %}"
_answers_file: "{{ codex_answers_name | default('.copier-answers.yml') }}"
_external_data:
  codex_hooks_json: .codex/hooks.json

_message_before_copy: |
  codex-hooks writes .codex/ and an answers file, and nothing else.
  {%- if ((_copier_conf.dst_path | string | replace('[', '[[]')) ~ '/.codex/hooks.json') | fileglob %}

  This repository already has .codex/hooks.json. Answer Yes to overwriting it (or pass
  --overwrite): your own handlers are kept. If Copier stops with a YAML error instead, nothing
  has been written. Make that file valid JSON, indented with spaces and not tabs, and run again.
  {%- endif %}

_message_after_copy: |
  codex-hooks is installed. Next:

    1. Commit it:  git add .codex {{ codex_answers_name }} && git commit -m "Add Codex hooks"
    2. Open Codex in a terminal here, type /hooks, then review and trust each hook.
       Until you do, Codex skips them.
    3. Check the result:  python3 .codex/hooks/checks.py doctor

  To update later:  copier update{% if codex_answers_name != '.copier-answers.yml' %} -a {{ codex_answers_name }}{% endif %}

_message_after_update: |
  codex-hooks is updated. Copier exits 0 even after a conflict, so before you commit, run:

    python3 .codex/hooks/checks.py doctor

  If .codex/hooks.json changed, everyone must trust the hooks again in /hooks.

# Computed values. An update renders into empty folders too, so whatever is read from the
# destination here must be stored with the answers, or reach only hooks.json.

codex_destination:
  when: false
  default: "{{ _copier_conf.dst_path | string | replace('[', '[[]') }}"

# codex_hooks_answers is a key that only our answers file has.
codex_answers_name:
  when: false
  default: >-
    {%- if codex_hooks_answers is not defined and (codex_destination ~ '/.copier-answers.yml') | fileglob -%}
    .copier-answers.codex-hooks.yml{%- else -%}.copier-answers.yml{%- endif -%}

codex_is_first_copy:
  when: false
  type: bool
  default: "{{ not (codex_destination ~ '/.codex/hooks/codex_hooks/__init__.py') | fileglob }}"

# Files of the team's own that have the name of one of ours. An _ stands for a /.
codex_own_files:
  when: false
  type: json
  default: >-
    {%- set found = codex_kept_files | default([]) | list -%}
    {%- for name in '.editorconfig .gitattributes .npmignore .prettierrc biome.jsonc hooks_README.md hooks_.gitignore hooks_.ignore'.split() -%}
    {%- if codex_is_first_copy and (codex_destination ~ '/.codex/' ~ name.replace('_', '/')) | fileglob -%}
    {%- set _ = found.append(name) -%}{%- endif -%}{%- endfor -%}
    {{ found | unique | list | to_json }}

codex_own_hooks:
  when: false
  type: json
  default: "{% include 'template/_own_hooks.jinja' %}"

# Questions

codex_lint:
  type: str
  help: Which lint should run when a Codex turn has changed files?
  choices:
    auto (find the repository's own lint): auto
    npm (npm run lint): npm
    pnpm (pnpm run lint): pnpm
    ruff (ruff check .): ruff
    custom (a command of your own): custom
    none (only the team's checks): none
  default: auto
  validator: >-
    {%- if codex_lint not in ['auto', 'npm', 'pnpm', 'ruff', 'custom', 'none'] -%}
    Choose auto, npm, pnpm, ruff, custom or none.{%- endif -%}

codex_lint_command:
  type: str
  when: "{{ codex_lint == 'custom' }}"
  help: The lint command, as one line for sh (cmd on Windows). It must exit 0 when clean
  default: make lint
  validator: >-
    {%- if not codex_lint_command.strip() or codex_lint_command.strip().splitlines() | length > 1 -%}
    Give the command on one line, such as: make lint{%- endif -%}

codex_os:
  type: str
  multiselect: true
  help: Which systems do people run Codex on in this repository?
  choices: [linux, macos, windows]
  default: [linux, macos, windows]
  validator: "{% if not codex_os %}Choose at least one system.{% endif %}"

codex_guards:
  type: str
  multiselect: true
  help: Which guards should run? Any number, or none
  choices:
    secrets (block a prompt that holds a credential): secrets
    commands (refuse destructive commands and writes to protected files): commands
    infrastructure (refuse to destroy cloud resources, clusters, volumes and databases): infrastructure
    approvals (point out a request to publish, deploy or push): approvals
    output (mask credentials in what tools return): output
  default: [secrets, commands, infrastructure]
  validator: >-
    {%- if codex_guards | reject('in', ['secrets', 'commands', 'infrastructure', 'approvals', 'output']) | list -%}
    Choose from secrets, commands, infrastructure, approvals and output.{%- endif -%}

codex_hook_timeout:
  type: int
  help: Seconds that Codex gives each quick hook (Git state and the guards)
  default: 10
  validator: "{% if not 1 <= codex_hook_timeout <= 86400 %}Give whole seconds, from 1 to 86400.{% endif %}"

codex_lint_timeout:
  type: int
  help: Seconds that Codex gives lint and your team's checks together, at the end of a turn
  default: 120
  validator: "{% if not 1 <= codex_lint_timeout <= 86400 %}Give whole seconds, from 1 to 86400.{% endif %}"
