"""Classes that say nothing of what an element is: states, looks, and build tools' names."""

import re

STATE_CLASS = re.compile(
    r"(^|[-_])(odd|even|alt|alternate|first|last|active|inactive|selected|current|open|closed"
    r"|hover|focus|visited|loaded|loading|lazy\w*|visible|hidden|show|hide|disabled|expanded"
    r"|collapsed|featured|sticky|highlight(ed)?|unread|new|(in|out-?of)-?stock|sold-?out)(row)?$"
    r"|(^|--|\b)(is|has|no|not|with)[-_]|^(row|bg|line|tr)[-_]?(odd|even|alt|[012ab])$"
    r"|^(category|tag|status|format|product_cat|product_tag)-"
    r"(?!(name|title|label|link|list|item|text|badge|card|page)s?$)",
    re.IGNORECASE,
)
LAYOUT_CLASS = re.compile(
    r"(u-|tw-|d-)?-?("
    r"[mp][trblxyse]?-.*|[mp][trblxy]?\d+|(min-|max-)?[wh]-.*|(col|span|grid|offset)[-_]?\d.*"
    r"|(col|gap|space|flex|justify|items|self|align|order|float|pull|push|font|fw|fs|leading"
    r"|tracking|bg|border|rounded|shadow|opacity|z|overflow|whitespace|line-clamp|object|aspect"
    r"|inset|cursor|transition|duration|ease|hidden|visible|size|position|display|margin|padding"
    r"|basis|shrink|grow|ring|outline|decoration|underline|break|divide|uk|pure|has|color)(-.*)?"
    r"|text-.*|grid-(cols|rows)-.*|(top|left|right|bottom)-\d.*|(small|medium|large)-\d+"
    r"|(sm|md|lg|xl|xs)-.*|inline(-.*)?|block|grid|row|columns?|container(-fluid)?|wrap(per)?"
    r"|inner|outer|clear(fix)?|cf|left|right|center(ed)?|top|bottom|relative|absolute|fixed|group"
    r"|bold|italic|small|large|big|uppercase|lowercase|capitalize|truncate|nowrap|muted|f[lr\d]"
    r"|btn-(lg|sm|xs|block|primary|secondary|default|link|outline.*)|lh-.*|pointer-events-.*"
    r"|img-(fluid|responsive)|list-(unstyled|inline|none)|stretched-link|antialiased|isolate"
    r"|(\w+-)[mp][trblxy]-\d+|red|green|blue|black|white|gr[ae]y|h[1-6]|ng-.*|sr-only|none|.)",
    re.IGNORECASE,
)
GENERATED_CLASS = re.compile(
    r"(css|sc|jsx|jss|svelte|emotion|astro|styled)-[\w-]+|jss\d+|_[a-zA-Z0-9_-]{4,}"
    r"|(ember|react-aria|radix-|yui_|ext-gen|mui-)\w*\d.*"
)
