/**
 * Every code that a program may branch on: in a refusal's `message.code`, and in the `error` of an upload session or a
 * conversion. The S3 API has Amazon's codes instead.
 */
export const errorCodes = {
  // Access
  bucket_protected: "The bucket is protected, so it takes an owner's or admin's session.",
  email_confirmation_required: "The account's address has not been confirmed yet.",
  insufficient_scope: 'The API key lacks the scope that the route needs.',
  insufficient_workspace_permission: "The person's role does not allow it, or the route takes no API key.",
  invalid_scopes: 'A key was asked for with no scope, or with an unknown one.',
  invalid_two_factor_code: 'The code is wrong, or has been used.',
  invitation_required: 'The server takes new accounts by invitation only.',
  password_session_required: 'A session from single sign-on may not do this.',
  sso_required: 'The workspace requires single sign-on.',
  two_factor_code_required: 'The account has two-factor sign-in, and the request has no `code`.',
  two_factor_required: 'The workspace requires two-factor sign-in, and the account does not have it on.',
  unsupported_option: 'The request asks for a protection, such as a password, that the route does not give.',
  workspace_required: 'The person has several workspaces, and `X-Workspace-Id` is missing.',

  // Plans and quotas
  api_access_disabled: "The operator has turned off the workspace's API access.",
  api_key_limit_reached: 'The plan allows no more API keys.',
  business_plan_required: 'The feature needs the Business plan or above.',
  delivery_quota_exceeded: "The period's delivery allowance is used up.",
  feature_limit_reached: 'The plan allows no more of the thing that `resource` names.',
  insufficient_storage: "The server's disk is too full.",
  paid_plan_required: 'The plan has no API access.',
  seat_limit_reached: 'Members and open invitations fill every seat of the plan.',
  storage_quota_exceeded: 'The file would exceed the storage allowance.',
  subscription_inactive: "The workspace's plan is not active.",
  temporary_intake_storage_limit: 'A file sent for review would exceed the storage allowance.',
  upload_size_limit: "The file is larger than the plan's largest upload.",
  usage_limit_exceeded: 'The request would exceed the allowance that `resource` names.',
  usage_throttled: 'The delivery allowance is used up, and the reduced rate is too.',

  // Rates
  api_burst_limit_exceeded: "The workspace's keys made too many requests in ten seconds.",
  api_expensive_operation_limit_exceeded: "The day's expensive operations are used up.",
  api_expensive_operation_rate_exceeded: "The minute's expensive operations are used up.",
  api_monthly_quota_exceeded: "The period's API requests are used up.",
  api_read_limit_exceeded: "The minute's API reads are used up.",
  api_write_limit_exceeded: "The minute's API writes are used up.",
  disabled_api_key_attempt_limit_exceeded: 'The client has tried a paused key too often.',
  disabled_api_key_workspace_limit_exceeded: "The workspace's paused keys were tried too often.",
  event_stream_limit_reached: 'Too many streams of upload events are open.',
  invalid_api_key_attempt_limit_exceeded: 'The client has tried too many invalid keys.',
  rate_limit_exceeded: 'Another rate limit is used up.',
  two_factor_attempt_limit_exceeded: 'The account has had too many wrong codes.',

  // Workspace settings
  cdn_purge_failed: 'The CDN did not accept the test purge.',
  delivery_domain_claimed: 'A workspace has already added the domain.',
  domain_verification_pending: "The domain's DNS records are not in place yet.",
  invalid_cdn_url: 'Purges may not be sent to the URL.',
  invalid_delivery_domain: 'The host name cannot be used for delivery.',
  invalid_settings: 'A workspace setting is unknown.',
  invalid_sso_configuration: 'The single sign-on settings cannot be used.',
  invalid_webhook_url: 'Webhooks may not be sent to the URL.',
  last_workspace: 'A person cannot delete their only workspace.',
  sso_test_required: 'Single sign-on must pass a test login before it is enforced.',
  unsupported_storage_region: 'The server does not have the storage region.',
  unsupported_webhook_events: 'A webhook names an unknown event.',
  webhook_delivery_failed: 'The endpoint did not accept the delivery.',

  // Uploads
  commit_retrying: 'Storing the upload met a temporary problem, and will be tried again.',
  malware_detected: 'The scanner found malware.',
  policy: "The bucket's limit on size or types refuses the file.",
  scan_error: 'The upload could not be scanned.',
  upload_expired: 'The upload session ran out of time.',
  upload_missing: 'The session was completed without bytes, or its destination is gone.',
  upload_size_mismatch: 'The bytes are not of the declared size.',
  upload_size_required: 'A file of the batch has no size.',
  upload_too_large: 'The file exceeds a limit on size or storage.',

  // Files
  folder_busy: 'A move or delete of an overlapping folder is under way.',
  holds_versions: 'The purge would erase S3 versions, and does not say `versions=true`.',
  precondition_failed: '`If-Match` does not name the current revision.',
  revision_in_use: 'Something still needs the revision.',

  // Links
  asset_transform_cardinality_exceeded: 'The file has as many variants as it may.',
  pdf_sanitize_failed: 'The bucket serves sanitised PDFs, and this one cannot be sanitised.',
  video_not_ready: "The video's streams are still being prepared.",
  workspace_transform_cardinality_exceeded: 'The workspace has as many variants as its plan allows.',

  // S3
  s3_key_limit_reached: 'The person has as many S3 keys in the workspace as they may.',

  // Starting a conversion
  conversion_archive_rate_limit_exceeded: 'Too many archives of results were asked for.',
  conversion_concurrency_limit: 'Too many conversions are under way.',
  conversion_daily_limit: "An anonymous caller's conversions for the day are used up.",
  conversion_size_limit: 'The file is too large to convert.',
  engine_unavailable: 'The program that does the conversion is missing, or may not serve this caller.',
  video_concurrency_limit: 'Too many video conversions are under way.',
  video_size_limit: 'The video is too large to convert.',

  // Failed conversions
  encrypted_input: 'The file is protected by a password or DRM.',
  input_limit: 'The file holds more than can be converted.',
  internal_error: 'The conversion failed through a fault of the server.',
  invalid_input: 'The file is damaged, or of another format.',
  invalid_option: 'An option does not suit the file.',
  memory_limit: 'The conversion needed too much memory.',
  output_limit: 'The result would be too large.',
  time_limit: 'The conversion took too long.',
  unsupported_content: 'The target format cannot hold what the file has.',
  video_duration_limit: 'The video is longer than the plan allows.',
  video_resolution_limit: 'The video has more pixels than the plan allows.',

  // Imports
  site_scan_limit: "The day's site scans are used up.",

  // Intake
  candidate_changed: 'The sender has uploaded another file since the one that was reviewed.',
  scan_incomplete: 'The file could not be scanned, so it cannot be opened or approved.',

  // Sharing
  collection_full: 'The collection holds as many files as it may.',
  collection_password_required: 'The collection needs its password.',
  share_expired: 'The share has expired.',
  share_gone: "The share's file, revision or folder was deleted, or its folder was merged into another.",
  share_password_required: 'The share needs its password.',
  share_revoked: 'The share was revoked.',
  share_spent: 'The share has no downloads left.',
} as const;

export type ErrorCode = keyof typeof errorCodes;
