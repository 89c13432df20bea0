package dev.lorekeep.pages;

import dev.lorekeep.note.Limits;
import dev.lorekeep.note.Text;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.commonmark.node.Image;
import org.commonmark.node.Link;
import org.commonmark.node.Node;
import org.commonmark.renderer.NodeRenderer;
import org.commonmark.renderer.html.HtmlNodeRendererContext;

/** Lets a note link to other notes, the web and mail, and to nothing else. A picture is only ever a link. */
final class LinkRenderer implements NodeRenderer {
    /** Where a link that leads to no note points. */
    static final String NOWHERE = "#nowhere";

    private static final int LONGEST_ADDRESS = 2_000;
    private static final Pattern OUTSIDE = Pattern.compile("(?i)(https?://|mailto:)\\S+");
    private static final Pattern NOTE = Pattern.compile("/notes/\\w[\\w.-]*(#\\S*)?");

    private final HtmlNodeRendererContext context;

    LinkRenderer(HtmlNodeRendererContext context) {
        this.context = context;
    }

    static boolean leadsOutside(String address) {
        return address.length() <= LONGEST_ADDRESS && OUTSIDE.matcher(address).matches();
    }

    @Override
    public Set<Class<? extends Node>> getNodeTypes() {
        return Set.of(Link.class, Image.class);
    }

    @Override
    public void render(Node node) {
        String address = node instanceof Image image ? image.getDestination() : ((Link) node).getDestination();
        Map<String, String> attributes = attributes(address, node instanceof Image);
        String tag = attributes.containsKey("href") && !isInsideLink(node) ? "a" : "span";
        if (tag.equals("span")) {
            attributes.keySet().removeAll(Set.of("href", "rel"));
        }
        context.getWriter().tag(tag, attributes);
        if (node.getFirstChild() == null) {
            context.getWriter().text(Text.shorten(address, Limits.LABEL_CHARACTERS));
        }
        for (Node child = node.getFirstChild(); child != null; child = child.getNext()) {
            context.render(child);
        }
        context.getWriter().tag("/" + tag);
    }

    private static Map<String, String> attributes(String address, boolean isPicture) {
        Map<String, String> attributes = new LinkedHashMap<>();
        if (address.length() <= LONGEST_ADDRESS && NOTE.matcher(address).matches()) {
            attributes.put("href", address);
            return attributes;
        }
        if (leadsOutside(address)) {
            attributes.put("href", address);
            attributes.put("rel", "noopener noreferrer nofollow");
        }
        if (isPicture) {
            attributes.put("class", "picture");
            attributes.put("title", "Pictures are not loaded");
        } else if (address.startsWith(NOWHERE)) {
            attributes.put("class", "broken");
            attributes.put("title", "No note has this name");
        }
        return attributes;
    }

    private static boolean isInsideLink(Node node) {
        Node parent = node.getParent();
        return parent != null && (parent instanceof Link || parent instanceof Image || isInsideLink(parent));
    }
}
