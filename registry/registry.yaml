# The main problem types of the Deepframe API. The API may send others.
#
# "Inferred" marks what the API has not confirmed. Throughout the registry:
# - Titles and details on the wire are known only for `idempotency-in-flight` and `processing_failed`.
#   Both are English, so English comes first. The other titles and details are our own wording.
# - Which types carry which extension members is inferred, and so are the members' JSON types.
name: Deepframe API
base_uri: https://developers.deepframe.cloud/errors/
locales: [en, ja]

idempotency_header: Idempotency-Key
idempotency_methods: [POST]

members:
  request_id:
    schema: {type: string}
    description:
      en: Identifies this request for support and tracing. Log it, and quote it when you ask for help.
      ja: サポートへの問い合わせやトレースに使う、リクエストの識別子です。ログに残し、問い合わせの際にお伝えください。
    example: req_0190b5d4-7e1f-7a2b-9c3d-1234567890ab
    common: true

  errors:
    # Inferred: the items have the shape that RFC 9457 shows, and are left open.
    schema:
      type: array
      items:
        type: object
        properties:
          detail: {type: string}
          pointer: {type: string}
    description:
      en: What failed validation, field by field.
      ja: 検証に失敗した内容を、フィールドごとに示します。
    # The field's name is a placeholder.
    example:
      - detail: This field is required.
        pointer: "#/example_field"

  admission_constant:
    schema: {type: string}
    description:
      en: The capability constant that refused an analysis request.
      ja: 解析リクエストを拒否したケイパビリティの定数です。
    example: EXAMPLE_CAPABILITY # a placeholder

  admitted_values:
    schema: {type: array}
    description:
      en: The values that the capability in `admission_constant` accepts. Present only when they are available.
      ja: "`admission_constant` が示すケイパビリティで使える値です。提示できる場合にのみ含まれます。"
    example: [example-a, example-b] # placeholders

statuses:
  400:
    retry: never
    guidance:
      en: Repair the malformed or schema-invalid request. Never resend it unchanged.
      ja: 形式の誤りやスキーマ違反を修正してください。同じ内容のまま再送しないでください。
  401:
    retry: never
    guidance:
      en: Repair the API key or the authentication header.
      ja: API キーまたは認証ヘッダーを修正してください。
  402: # No problem type is named for this status.
    retry: after-change
    guidance:
      en: Wait until your quota or plan changes.
      ja: クォータまたはプランが変わるまで待ってください。
  403:
    retry: never
    guidance:
      en: Check the key's permissions, the billing state, the trial state and the workspace's alpha opt-in.
      ja: API キーの権限、請求の状態、トライアルの状態、ワークスペースのアルファ版へのオプトインを確認してください。
  404:
    retry: never
    guidance:
      en: Check the resource ID and what the API key may access.
      ja: リソース ID と、API キーでアクセスできる範囲を確認してください。
  409:
    retry: after-change
    guidance:
      en: Look at `type`, then wait for the first request to finish or for the resource's state to change.
      ja: "`type` を確認し、最初のリクエストが完了するか、リソースの状態が変わるまで待ってください。"
  422:
    retry: never
    guidance:
      en: Repair the input. A refused analysis names the capability in `admission_constant`.
      ja: 入力を修正してください。解析が拒否された場合は、`admission_constant` が該当するケイパビリティを示します。
  429:
    retry: after-delay
    guidance:
      en: Obey `Retry-After` and the rate-limit headers.
      ja: "`Retry-After` とレート制限のヘッダーに従ってください。"
  500:
    retry: if-safe
    guidance:
      en: Retry only operations that are safe to run again.
      ja: 再実行しても安全な操作だけを再試行してください。
  503:
    retry: backoff
    guidance:
      en: Retry with bounded exponential backoff and jitter.
      ja: ジッター付きの指数バックオフで、上限を決めて再試行してください。

tags:
  access: {en: Access, ja: 認証と権限}
  analysis: {en: Analysis, ja: 解析}
  billing: {en: Billing, ja: 請求}
  idempotency: {en: Idempotency, ja: 冪等性}
  input: {en: Input, ja: 入力}
  rate-limit: {en: Rate limit, ja: レート制限}
  resource: {en: Resources, ja: リソース}
  server: {en: Server, ja: サーバー}
  video: {en: Video, ja: 動画}
