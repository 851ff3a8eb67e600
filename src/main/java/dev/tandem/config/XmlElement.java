package dev.tandem.config;

import dev.tandem.model.TandemException;
import java.io.ByteArrayInputStream;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.xml.XMLConstants;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.w3c.dom.Element;
import org.w3c.dom.Node;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;
import org.xml.sax.SAXParseException;
import org.xml.sax.helpers.DefaultHandler;

/** An element that remembers which of its children and attributes have been asked for. Names count in any letter case. */
final class XmlElement {
    private static final String DEEPEST = "32";
    private static final String TOO_DEEP = "JAXP00010006";

    private final String file;
    private final Element element;
    private final List<XmlElement> children = new ArrayList<>();
    private final Map<String, String> attributes = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private boolean asked;

    private XmlElement(String file, Element element) {
        this.file = file;
        this.element = element;
        for (Node child = element.getFirstChild(); child != null; child = child.getNextSibling()) {
            if (child instanceof Element nested) {
                children.add(new XmlElement(file, nested));
            }
        }
        IntStream.range(0, element.getAttributes().getLength())
                .mapToObj(element.getAttributes()::item)
                .filter(attribute -> attribute.getNamespaceURI() == null)
                .forEach(attribute -> attributes.put(
                        attribute.getLocalName(), attribute.getNodeValue().strip()));
    }

    /** Refuses a DOCTYPE, and with it every entity. */
    static XmlElement parse(String file, byte[] content) {
        try {
            DocumentBuilderFactory factory = DocumentBuilderFactory.newDefaultNSInstance();
            factory.setFeature(XMLConstants.FEATURE_SECURE_PROCESSING, true);
            factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
            factory.setAttribute("jdk.xml.maxElementDepth", DEEPEST);
            DocumentBuilder builder = factory.newDocumentBuilder();
            builder.setErrorHandler(new DefaultHandler());
            return new XmlElement(file, builder.parse(source(content)).getDocumentElement());
        } catch (SAXParseException e) {
            // The parser's own message can quote a password.
            throw TandemException.refused(
                    "BAD_CONFIGURATION",
                    "%s line %d, column %d: %s".formatted(file, e.getLineNumber(), e.getColumnNumber(), problem(e)));
        } catch (SAXException | IOException | UncheckedIOException | ParserConfigurationException e) {
            throw TandemException.refused("BAD_CONFIGURATION", file + " cannot be read as XML; save it as UTF-8");
        }
    }

    /** A file that was pasted together may have blank lines before its declaration. */
    private static InputSource source(byte[] content) {
        // An editor that writes a byte order mark leaves the declared encoding as it was.
        if (content.length > 0 && content[0] < 0) {
            return new InputSource(new StringReader(YamlText.decode(content).stripLeading()));
        }
        int start = 0;
        while (start < content.length && Character.isWhitespace(content[start])) {
            start++;
        }
        return new InputSource(new ByteArrayInputStream(content, start, content.length - start));
    }

    private static String problem(SAXParseException e) {
        String message = String.valueOf(e.getMessage());
        if (e.getException() instanceof CharConversionException) {
            return "not in the encoding that it declares; save it as UTF-8";
        } else if (message.contains(TOO_DEEP)) {
            return "elements are nested more than " + DEEPEST + " deep; close each one";
        }
        return message.contains("DOCTYPE")
                ? "a DOCTYPE and its entities are not read; remove it"
                : "not well-formed XML; close each element, use straight quotes, and put SQL inside CDATA";
    }

    String name() {
        return element.getLocalName();
    }

    /** Whether it holds more than text. */
    boolean isNested() {
        return !children.isEmpty();
    }

    String text() {
        return element.getTextContent().strip();
    }

    List<XmlElement> all(String name) {
        List<XmlElement> found = children.stream()
                .filter(child -> child.name().equalsIgnoreCase(name))
                .toList();
        found.forEach(child -> child.asked = true);
        return found;
    }

    Optional<XmlElement> child(String name) {
        List<XmlElement> found = all(name);
        if (found.size() > 1) {
            throw error("has <" + name + "> twice; remove one");
        }
        return found.stream().findFirst();
    }

    /** A child's text, or that of its own child {@code name}, unless it is empty. */
    Optional<String> text(String name) {
        return child(name)
                .flatMap(child -> child.isNested() ? child.text("name") : Optional.of(child.text()))
                .filter(text -> !text.isEmpty());
    }

    Optional<String> attribute(String name) {
        return Optional.ofNullable(attributes.remove(name));
    }

    /** The paths of what nobody has asked for, below this element. That of a misspelt object ends in its selection. */
    Stream<String> unasked() {
        return Stream.concat(
                        attributes.keySet().stream().map(name -> "@" + name),
                        children.stream()
                                .flatMap(child -> child.asked
                                        ? child.unasked()
                                        : Stream.of(child.name()
                                                + (child.attributes.containsKey("selection") ? "/@selection" : ""))))
                .map(path -> name() + "/" + path);
    }

    TandemException error(String problem) {
        return TandemException.refused("BAD_CONFIGURATION", file + ": <" + name() + "> " + problem);
    }
}
