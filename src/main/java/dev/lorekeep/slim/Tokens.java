package dev.lorekeep.slim;

import com.knuddels.jtokkit.Encodings;
import com.knuddels.jtokkit.api.Encoding;
import com.knuddels.jtokkit.api.EncodingType;

/** Counts tokens as cl100k_base does. Each model has a tokenizer of its own, so the ratios matter more than the counts. */
final class Tokens {
    private static final Encoding ENCODING = Encodings.newLazyEncodingRegistry().getEncoding(EncodingType.CL100K_BASE);

    private Tokens() {}

    static int in(String text) {
        return ENCODING.countTokensOrdinary(Markdown.normalised(text));
    }
}
