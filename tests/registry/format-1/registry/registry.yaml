# Every field of registry format 1, beside the catalog that it gave. Never edit these files:
# they stand for what users have stored.
name: Acme API
base_uri: https://docs.acme.example/errors/
locales: [en, ja]
idempotency_header: Idempotency-Key
idempotency_methods: [POST, PATCH]
members:
  request_id:
    schema: {type: string}
    description: {en: For support., ja: お問い合わせ用です。}
    example: req_1
    common: true
  limit:
    schema: {type: integer}
statuses:
  429:
    retry: after-delay
    guidance: {en: Wait., ja: お待ちください。}
