# Varnish as a cache in front of Holdfast's delivery port. See docs/operations/cdn.md.
# Start it with a second listener, named purge, that only Holdfast can reach:
#   varnishd -f /etc/varnish/holdfast.vcl -a 127.0.0.1:6081 -a purge=127.0.0.1:6091
vcl 4.1;

backend holdfast {
  .host = "127.0.0.1";
  .port = "8081";
}

sub vcl_recv {
  if (local.socket == "purge") {
    # Varnish cannot check the call's signature without a module, so the listener is what keeps others out.
    if (req.method != "POST" || req.http.Surrogate-Key !~ "^[a-z0-9-]+( [a-z0-9-]+)*$") {
      return (synth(400, "Expected a POST with tags in Surrogate-Key"));
    }
    ban("obj.http.Surrogate-Key ~ " + regsuball(req.http.Surrogate-Key, " ", "|"));
    return (synth(200, "Purged"));
  }
  # Links never depend on cookies, and Varnish caches nothing for a request that has one.
  if (req.url ~ "^/[abv]/") {
    unset req.http.Cookie;
  }
}

sub vcl_deliver {
  unset resp.http.Surrogate-Key;
  unset resp.http.Cache-Tag;
  unset resp.http.CDN-Tag;
}
