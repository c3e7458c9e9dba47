import { hmac } from "@oslojs/crypto/hmac";
import { SHA256, sha256 } from "@oslojs/crypto/sha2";
import { constantTimeEqual } from "@oslojs/crypto/subtle";
import { encodeBase64urlNoPadding } from "@oslojs/encoding";

const encoder = new TextEncoder();

/** Random bytes in base64url: 43 characters by default, 22 for 16 bytes. */
export function randomSecret(bytes = 32): string {
  return encodeBase64urlNoPadding(crypto.getRandomValues(new Uint8Array(bytes)));
}

/** SHA-256 in base64url, which is also PKCE's S256. Secrets are random, so they need no salt. */
export function hashOf(secret: string): string {
  return encodeBase64urlNoPadding(sha256(encoder.encode(secret)));
}

export function matchesHash(secret: string, hash: string): boolean {
  return constantTimeEqual(encoder.encode(hashOf(secret)), encoder.encode(hash));
}

/** A secret that only a holder of `parent` can compute again, and so need not be stored. */
export function deriveSecret(parent: string, salt: string): string {
  return encodeBase64urlNoPadding(hmac(SHA256, encoder.encode(parent), encoder.encode(salt)));
}
