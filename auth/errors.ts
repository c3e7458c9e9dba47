import { type Err, err, type Result } from "../domain/result.ts";

export type OAuthErrorCode =
  | "access_denied"
  | "invalid_client"
  | "invalid_client_metadata"
  | "invalid_grant"
  | "invalid_redirect_uri"
  | "invalid_request"
  | "invalid_target"
  | "invalid_token"
  | "server_error"
  | "temporarily_unavailable"
  | "unsupported_grant_type"
  | "unsupported_response_type";

export interface OAuthError {
  code: OAuthErrorCode;
  /** For the caller: the cause and the next step. Never holds a secret. */
  description: string;
  /** For the operator's log, when the fault is not the caller's. */
  cause?: string;
}

export type Outcome<T> = Result<T, OAuthError>;

export function refuse(code: OAuthErrorCode, description: string, cause?: string): Err<OAuthError> {
  return err({ code, description, cause });
}
