"""Closed word classes, lower-cased and without accents, as cleaning leaves them."""

FUNCTION_WORDS = """
the of and to a in is that it for was on with as be by at this are from or an have not but they
he she we you i his her their our your my its has had were been will would can could should may
might must shall do does did so if than then there these those which who whom whose what when
where why how while because although though about into over under between through during before
after above against without within among also more most such no nor only other some any each
every all both many much very just even still too them him us me up out off down being however
it's don't i'm can't didn't doesn't isn't that's i've won't wasn't you're
"""

# The commonest words of other languages in the Latin alphabet, less any that are English too.
FOREIGN_WORDS = """
el la los las de del que y en un una por con para es se su al lo como mas pero sus le ya este esta
muy sin sobre tambien hay donde desde todo nos les des du et est une dans qui pas sur au avec ce il
elle sont ne nous vous mais ou aux cette ete etre leur je c'est der und das den von zu mit sich auf
fur ist im dem nicht ein eine als auch werden aus dass sie nach wird bei einer um sind noch wie
einem uber einen zum haben nur oder aber ich wir di che della delle dei nel nella sono gli anche
piu alla da questo si ha e os uma nao na ao dos foi ser tem seu sua muito sao em pelo pela het een
van dat op te zijn voor niet aan ook maar om bij naar uit wordt deze och att det som pa av ar
inte har ett jag og til er ikke af fra ja ei oli etta ovat mutta nie sie w z jest ze od jak po ale
przez dla oraz jsou nebo pro ve bir bu icin ile olarak daha cok gibi olan yang dan dengan untuk
dari ini itu tidak dalam akan pada adalah az hogy nem egy meg cu sa din pentru este fost cua va
khong nhung trong duoc cac mot nguoi ang ng mga ay kwa ya wa katika ni je za koji
"""

ABBREVIATIONS = """
mr mrs ms dr prof sr jr st mt vs cf al fig figs eq eqs sec vol pp ed eds inc ltd co corp gen gov sen
rep rev lt col sgt capt jan feb aug sept oct nov dec approx dept ph
"""
