"""Texts for tests. People's come from Python's own documentation; the rest are model-written."""

import random
import re
from functools import cache
from pathlib import Path
from pydoc_data.topics import topics

from whowrote.dataset import Dataset, Example

SHARED = Path(__file__).parents[2] / "shared"

MACHINE_PARAGRAPHS = [
    "In today's rapidly evolving digital landscape, remote work has emerged as a transformative "
    "force that is reshaping how organizations operate. By embracing flexible arrangements, "
    "companies can foster a culture of trust and empower employees to achieve a healthier balance. "
    "However, it is important to note that this shift also presents unique challenges. Effective "
    "communication plays a crucial role in ensuring that teams remain aligned and engaged. "
    "Ultimately, organizations that prioritize both productivity and well-being will be best "
    "positioned to thrive in an increasingly interconnected world.",
    "Urban green spaces offer a wide range of benefits that extend far beyond their aesthetic "
    "appeal. Parks and community gardens not only enhance air quality but also provide residents "
    "with valuable opportunities for recreation and connection. Moreover, these spaces serve as "
    "vital habitats, supporting biodiversity and promoting ecological resilience. As cities "
    "continue to grow, it is essential for policymakers to adopt a holistic approach to planning. "
    "By investing in sustainable solutions, communities can create vibrant environments that "
    "enrich the lives of future generations.",
    "Education serves as a cornerstone of personal growth and societal progress. It equips "
    "individuals with the critical thinking skills needed to navigate the complexities of modern "
    "life. Furthermore, a well-rounded curriculum fosters creativity, empathy, and a deeper "
    "understanding of diverse perspectives. While technology has opened up exciting new avenues "
    "for learning, it is crucial to ensure that these tools remain accessible to all students. "
    "In conclusion, cultivating a lifelong love of learning is key to unlocking human potential "
    "and building a more inclusive society.",
    "Maintaining a healthy lifestyle requires a thoughtful balance of nutrition, exercise, and "
    "rest. Incorporating a variety of whole foods into your daily routine can significantly "
    "enhance your overall well-being. Additionally, regular physical activity helps reduce stress "
    "while promoting mental clarity and emotional resilience. It is worth noting that small, "
    "consistent changes often lead to the most meaningful results. By making informed choices and "
    "prioritizing self-care, individuals can embark on a rewarding journey toward lasting health.",
    "The rise of renewable energy represents a pivotal moment in the global effort to address "
    "climate change. Innovations in solar and wind technology have made clean power more "
    "affordable, paving the way for widespread adoption. Nevertheless, significant hurdles remain, "
    "including the need for robust storage and resilient infrastructure. Addressing these "
    "challenges will require collaboration among governments, businesses, and communities. "
    "This transition underscores the importance of balancing economic growth with environmental "
    "stewardship, ensuring a sustainable future for all.",
    "Literature has long served as a powerful lens through which readers explore the intricacies "
    "of the human experience. Through vivid imagery and compelling characters, authors invite us "
    "to reflect on timeless themes such as identity, love, and loss. These narratives resonate "
    "across cultures, highlighting the shared values that bind us together. Moreover, engaging "
    "with diverse voices encourages empathy and challenges preconceived notions. Ultimately, the "
    "enduring appeal of storytelling stands as a testament to our profound desire for connection.",
]
MACHINE_TEXT = "\n\n".join(MACHINE_PARAGRAPHS[:3])


@cache
def human_paragraphs():
    """Return the plain prose paragraphs of the language reference, unwrapped."""
    blocks = (block for _, text in sorted(topics.items()) for block in text.split("\n\n"))
    prose = (" ".join(block.split()) for block in blocks if re.match(r"[A-Z]", block))
    plain = (re.sub(r'["*]', "", text) for text in prose if not re.search(r"[_=|<>\[{]", text))
    return list(dict.fromkeys(t for t in plain if len(t.split()) >= 25 and t.endswith(".")))


def human_text(words=300, start=0):
    """Return whole paragraphs by people, from paragraph `start`, of at least so many words."""
    paragraphs, chosen = human_paragraphs(), []
    while words > 0:
        chosen.append(paragraphs[(start + len(chosen)) % len(paragraphs)])
        words -= len(chosen[-1].split())
    return "\n\n".join(chosen)


def machine_text(words=300, seed=0):
    """Return the model-written sentences in a seeded order, to at least so many words."""
    sentences = re.split(r"(?<=\.) ", " ".join(MACHINE_PARAGRAPHS))
    random.Random(seed).shuffle(sentences)
    chosen = []
    while words > 0:
        chosen.append(sentences[len(chosen) % len(sentences)])
        words -= len(chosen[-1].split())
    return " ".join(chosen)


def labelled_rows(count=40, words=60):
    """Return rows of text, label and group: `count` of each class."""
    return [
        {"text": text, "label": label, "group": f"group{number}"}
        for number in range(count)
        for label, text in (
            ("human", human_text(words, 2 * number)),
            ("machine", machine_text(words, number)),
        )
    ]


def labelled_dataset(count=40, words=60):
    return Dataset(Example(**row) for row in labelled_rows(count, words))
