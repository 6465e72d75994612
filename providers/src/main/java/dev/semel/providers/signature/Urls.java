package dev.semel.providers.signature;

import java.util.LinkedHashMap;
import java.util.Map;

/** Spellings of a URL that lead to the same place and sign differently. */
final class Urls {
    private Urls() {}

    /** Each with how it differs. */
    static Map<String, String> near(String url) {
        String scheme =
                url.startsWith("https:") ? url.replaceFirst("https:", "http:") : url.replaceFirst("http:", "https:");
        Map<String, String> near = new LinkedHashMap<>();
        near.put(otherSlash(url), "a trailing slash");
        near.put(scheme, "its scheme");
        near.put(otherSlash(scheme), "its scheme and a trailing slash");
        near.put(
                url.contains("://www.") ? url.replaceFirst("://www\\.", "://") : url.replaceFirst("://", "://www."),
                "www");
        near.put(url.replaceFirst("(://[^/]+):\\d+", "$1"), "its port");
        near.put(url.replaceFirst("^(https://[^/:]+)(?=/|$)", "$1:443"), "its port");
        near.remove(url);
        return near;
    }

    private static String otherSlash(String url) {
        return url.endsWith("/") ? url.substring(0, url.length() - 1) : url + "/";
    }
}
