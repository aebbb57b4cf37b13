models:
- name: strata_documents
  description: One row per document that was given, whether or not it could be read.
  columns:
  - name: document
    description: Its name, which `_source_document` refers to.
    data_tests:
    - unique
    - not_null
  - name: status
    description: '`read`, `failed` or `duplicate`.'
  - name: reason
    description: Why it failed, or what it is a copy of.
  - name: file
    description: Its copy in the knowledge base's store/originals.
  - name: parser
    description: What read it.
  - name: subject
    description: Who or what it is about.
  - name: subject_from
    description: Where the subject was taken from.
  - name: title
    description: Its title, less its period.
  - name: period
    description: The period's label.
  - name: period_start
    description: The period's first day, where it is known.
  - name: period_end
    description: The period's last day, where it is known.
  - name: period_year
    description: The period's year.
  - name: issue_date
    description: The printed date of issue, else the end of the latest period covered.
  - name: pages
    description: How many pages it has.
  - name: unread_pages
    description: How many of them could not be read.
  - name: tables
    description: How many tables it prints.
