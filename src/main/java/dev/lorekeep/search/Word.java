package dev.lorekeep.search;

import dev.lorekeep.embedding.Embedding;
import dev.lorekeep.note.Text;
import java.lang.Character.UnicodeScript;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.lucene.analysis.miscellaneous.ASCIIFoldingFilter;
import org.tartarus.snowball.ext.EnglishStemmer;

/**
 * A word of a note or a query. An identifier such as {@code OPS-0317} or {@code load_index.retry} is one word, found
 * whole and by its parts. So is a run of a script that has no spaces, found by its characters and their pairs.
 */
public record Word(String text, int start, int end) {
    private static final int LONGEST_TERM = 100;
    private static final Pattern SPACED_MARKS =
            Pattern.compile("(?<=[\\p{IsLatin}\\p{IsGreek}\\p{IsArabic}\\p{IsHebrew}])\\p{Mn}+");
    private static final Set<UnicodeScript> UNSPACED = EnumSet.of(
            UnicodeScript.HAN,
            UnicodeScript.HIRAGANA,
            UnicodeScript.KATAKANA,
            UnicodeScript.HANGUL,
            UnicodeScript.THAI,
            UnicodeScript.LAO,
            UnicodeScript.KHMER,
            UnicodeScript.MYANMAR);
    private static final Set<String> STOP_WORDS = Set.of("""
            a about after again all also am an and any are aren't as at be because been before being both but by can
            can't could did didn't do does doesn't doing don't each for from had has have having he her here hers him
            his how i i'd i'll i'm i've if in into is isn't it its just let me more most my no nor not of off on once
            only or other our out over own please s same she should so some such t than that the their them then there
            these they this those through to too under until up us very was wasn't we we're were what when where which
            while who whom why will with won't would you you're your""".split("\\s+", -1));
    private static final ThreadLocal<EnglishStemmer> STEMMER = ThreadLocal.withInitial(EnglishStemmer::new);

    public static List<Word> split(String text) {
        List<Word> words = new ArrayList<>();
        for (int at = 0; at < text.length(); ) {
            int first = text.codePointAt(at);
            if (Character.isLetterOrDigit(first)) {
                int end = isUnspaced(first) ? endOfRun(text, at, true) : endOfWord(text, at);
                words.add(new Word(text.substring(at, end), at, end));
                at = end;
            } else if (isSymbol(first)) {
                int start = at;
                while (at < text.length() && isSymbol(text.charAt(at))) {
                    at++;
                }
                words.add(new Word(text.substring(start, at), start, at));
            } else {
                at += Character.charCount(first);
            }
        }
        return words;
    }

    public boolean isUnspaced() {
        return isUnspaced(text.codePointAt(0));
    }

    /** An operator such as {@code <=>}, which technical notes are often about. */
    public boolean isSymbol() {
        return isSymbol(text.charAt(0));
    }

    private static boolean isSymbol(int character) {
        return Embedding.Token.SYMBOLS.indexOf(character) >= 0;
    }

    public boolean isStopWord() {
        return isStopWord(plain(text));
    }

    public static boolean isStopWord(String form) {
        return STOP_WORDS.contains(form);
    }

    /** The word in lower case without accents, and then its parts if it has several. */
    public List<String> forms() {
        if (isUnspaced()) {
            return charactersAndPairs(Text.normalize(text, Normalizer.Form.NFKC));
        }
        String whole = plain(text);
        List<String> forms = new ArrayList<>(List.of(whole));
        if (!isSymbol() && whole.indexOf('\'') < 0) {
            addParts(forms);
        }
        return forms;
    }

    List<String> terms() {
        List<String> terms = new ArrayList<>(forms());
        terms.replaceAll(Word::term);
        return terms;
    }

    String wholeTerm() {
        return term(plain(text));
    }

    public static String term(String form) {
        if (form.length() > LONGEST_TERM) {
            return form.substring(0, LONGEST_TERM);
        }
        EnglishStemmer stemmer = STEMMER.get();
        stemmer.setCurrent(form);
        stemmer.stem();
        return stemmer.getCurrent();
    }

    private void addParts(List<String> forms) {
        int from = 0;
        for (int at = 1; at <= text.length(); at++) {
            boolean atJoint = at == text.length() || isJoint(text.charAt(at)) || isSuffix(text.charAt(at));
            if (atJoint || startsHump(at)) {
                if (at > from && at - from < text.length()) {
                    forms.add(plain(text.substring(from, at)));
                }
                from = atJoint ? at + 1 : at;
            }
        }
        forms.removeIf(String::isEmpty);
    }

    /** The S of camelServer and of HTTPServer, but not the s of URLs. */
    private boolean startsHump(int at) {
        if (!Character.isUpperCase(text.charAt(at))) {
            return false;
        }
        boolean startsWord = at + 2 < text.length()
                && Character.isLowerCase(text.charAt(at + 1))
                && Character.isLowerCase(text.charAt(at + 2));
        return Character.isLowerCase(text.charAt(at - 1)) || startsWord;
    }

    private static List<String> charactersAndPairs(String run) {
        int[] characters = run.codePoints().toArray();
        List<String> forms = new ArrayList<>();
        for (int i = 0; i < characters.length; i++) {
            forms.add(new String(characters, i, 1));
            if (i + 1 < characters.length) {
                forms.add(new String(characters, i, 2));
            }
        }
        return forms;
    }

    private static String plain(String word) {
        String lower = (isAscii(word) ? word : withoutAccents(word)).toLowerCase(Locale.ROOT);
        return lower.length() > 2 && lower.endsWith("'s") ? lower.substring(0, lower.length() - 2) : lower;
    }

    private static String withoutAccents(String word) {
        String bare =
                SPACED_MARKS.matcher(Text.normalize(word, Normalizer.Form.NFKD)).replaceAll("");
        char[] letters = Normalizer.normalize(bare, Normalizer.Form.NFC).toCharArray();
        char[] folded = new char[4 * letters.length];
        return new String(folded, 0, ASCIIFoldingFilter.foldToASCII(letters, 0, folded, 0, letters.length));
    }

    private static boolean isAscii(String word) {
        for (int i = 0; i < word.length(); i++) {
            if (word.charAt(i) > 127) {
                return false;
            }
        }
        return true;
    }

    private static int endOfWord(String text, int start) {
        int end = endOfRun(text, start, false);
        while (true) {
            int next = end;
            while (next < text.length() && next - end < 2 && isJoint(text.charAt(next))) {
                next++;
            }
            boolean isEllipsisOrDash = next - end == 2 && text.charAt(end) != '_';
            int further = next == end || isEllipsisOrDash ? next : endOfRun(text, next, false);
            if (further == next) {
                break;
            }
            end = further;
        }
        if (text.startsWith("++", end)) {
            return end + 2; // C++
        }
        return end - start == 1 && text.startsWith("#", end) ? end + 1 : end; // C#
    }

    private static int endOfRun(String text, int start, boolean unspaced) {
        int end = start;
        while (end < text.length()) {
            int character = text.codePointAt(end);
            boolean belongs = Character.isLetterOrDigit(character)
                    ? isUnspaced(character) == unspaced
                    : end > start && isMark(character);
            if (!belongs) {
                break;
            }
            end += Character.charCount(character);
        }
        return end;
    }

    private static boolean isJoint(char character) {
        return character == '_' || character == '.' || character == '-' || character == '\'' || character == '’';
    }

    private static boolean isSuffix(char character) {
        return character == '+' || character == '#';
    }

    private static boolean isMark(int character) {
        int type = Character.getType(character);
        return type == Character.NON_SPACING_MARK || type == Character.COMBINING_SPACING_MARK;
    }

    private static boolean isUnspaced(int character) {
        boolean lengthensKana = character == 'ー' || character == 'ｰ';
        return character >= 0x0E00 && (lengthensKana || UNSPACED.contains(UnicodeScript.of(character)));
    }
}
