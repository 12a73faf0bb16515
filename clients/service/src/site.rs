//! The web wallet's files, embedded in the binary.

use http::{HeaderValue, header::CONTENT_TYPE};
use include_dir::{Dir, include_dir};
use jsonrpsee::server::{HttpBody, HttpResponse};

static FILES: Dir<'_> = include_dir!("$OUT_DIR/page");
const INDEX: &str = "index.html";

const HEADERS: [(&str, &str); 6] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; \
         connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    ("cache-control", "no-store"),
    ("cross-origin-opener-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    ("referrer-policy", "no-referrer"),
    ("x-content-type-options", "nosniff"),
];

pub fn response(content_type: &'static str, body: HttpBody) -> HttpResponse {
    let mut response = HttpResponse::new(body);
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(content_type));
    for (name, value) in HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

pub fn file(path: &str) -> Option<HttpResponse> {
    let name = path.strip_prefix('/').filter(|name| !name.is_empty()).unwrap_or(INDEX);
    let content_type = match name.rsplit_once('.')?.1 {
        "html" => "text/html; charset=utf-8",
        "js" => "text/javascript; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "svg" => "image/svg+xml",
        _ => "application/octet-stream",
    };
    Some(response(content_type, FILES.get_file(name)?.contents().to_vec().into()))
}
