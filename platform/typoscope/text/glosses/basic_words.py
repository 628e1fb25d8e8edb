"""Everyday words of each metalanguage that say more than their tags do. Model-labelled."""

from typoscope.text.glosses.abbreviations import Category

_WORDS = {
    Category.DEMONSTRATIVE: {
        "English": "this that these those yonder",
        "French": "ce cet cette ces celui ceci cela",
        "Indonesian": "ini itu",
        "Portuguese": "este esta esse essa aquele aquela isso isto",
        "Russian": "этот тот эта это",
        "Spanish": "este esta ese esa eso esto aquel aquella",
    },
    Category.NEGATIVE: {
        "English": "not no don't doesn't didn't",
        "French": "ne pas",
        "Indonesian": "tidak bukan",
        "Portuguese": "não",
        "Russian": "не",
        "Spanish": "no",
    },
    Category.GENITIVE: {"English": "of 's", "French": "de", "Portuguese": "de", "Spanish": "de"},
    Category.POSSESSED: {
        "English": "my your his its our their",
        "French": "mon ton son notre votre",
        "Portuguese": "meu teu seu nosso",
        "Russian": "мой твой наш ваш свой",
        "Spanish": "mi tu su nuestro",
    },
    Category.COPULA: {
        "English": "be is am are was were",
        "French": "être",
        "Portuguese": "ser estar",
        "Russian": "быть",
        "Spanish": "ser estar",
    },
    # People, and the animals that act in stories.
    Category.ANIMATE: {
        "English": "man men woman women person people child children boy girl baby father mother "
        "son daughter brother sister sibling wife husband grandfather grandmother uncle aunt "
        "friend king chief lord master god servant teacher hunter soldier dog cat fox wolf lion "
        "jaguar coyote hyena monkey hare rabbit",
        "French": "homme femme personne gens enfant garçon fille père mère fils frère sœur époux "
        "épouse mari oncle ami roi chef dieu chasseur chien chat renard loup lion singe lièvre",
        "Indonesian": "orang lelaki perempuan anak ayah bapak ibu kakak adik istri suami nenek "
        "kakek teman raja tuhan guru anjing kucing monyet",
        "Portuguese": "homem mulher pessoa gente criança menino menina pai mãe filho filha irmão "
        "irmã esposa marido avô avó tio amigo rei chefe deus cachorro gato onça macaco",
        "Russian": "человек люди мужчина женщина ребенок ребёнок мальчик девочка девушка парень "
        "отец мать сын дочь брат сестра жена муж старик старуха друг царь бог собака лиса волк",
        "Spanish": "hombre mujer persona gente niño niña muchacho muchacha padre madre papá mamá "
        "hijo hija hermano hermana esposa esposo abuelo abuela amigo señor rey dios perro gato "
        "coyote jaguar conejo",
    },
    Category.INTRANSITIVE: {
        "English": "go come arrive return die sleep run walk fall sit stand live stay rise flee "
        "fly swim jump laugh cry weep grow",
        "French": "aller venir arriver revenir partir mourir dormir courir marcher tomber rester "
        "vivre fuir rire pleurer grandir",
        "Indonesian": "pergi datang tiba pulang mati tidur lari jatuh duduk berdiri tinggal "
        "tertawa menangis",
        "Portuguese": "ir vir chegar voltar sair morrer dormir correr andar cair sentar viver "
        "morar fugir rir chorar crescer",
        "Russian": "идти пойти прийти приходить уйти вернуться умереть умирать спать бежать падать "
        "упасть сидеть стоять жить смеяться плакать",
        "Spanish": "ir venir llegar regresar salir morir dormir correr caminar caer vivir huir "
        "reír llorar crecer",
    },
    # Those that are seldom used without an object, and that things seldom do.
    Category.TRANSITIVE: {
        "English": "eat drink make build take bring put cut buy sell see hear find cook wash "
        "carry throw dig write read catch tie gather steal",
        "French": "manger boire faire construire prendre apporter mettre couper acheter vendre "
        "voir entendre trouver laver porter jeter creuser écrire lire attraper",
        "Indonesian": "makan minum buat membuat ambil mengambil bawa membawa potong beli membeli "
        "jual lihat melihat dengar masak cuci tulis baca",
        "Portuguese": "comer beber fazer construir pegar trazer pôr cortar comprar vender ver "
        "ouvir achar cozinhar lavar levar cavar escrever ler",
        "Russian": "пить делать сделать строить брать взять нести принести класть резать купить "
        "продать видеть увидеть слышать найти варить мыть бросить писать читать",
        "Spanish": "comer beber tomar hacer construir agarrar traer poner cortar comprar vender "
        "ver oír encontrar cocinar lavar llevar escribir leer",
    },
}
CATEGORIES = {
    (language, word): category
    for category, by_language in _WORDS.items()
    for language, words in by_language.items()
    for word in words.split()
}

# As glosses use them, which is not always as running text does.
ENGLISH_TAGS = {
    word: tag
    for tag, words in {
        "ADP": "to for as like by with at in on of 's from until unto upon toward towards",
        "ADV": "then so thus there here now again also too just only still why how where today "
        "tomorrow yesterday",
        "AUX": "be is am are was were will would shall can could may might must should",
        "DET": "the a an all every each some any other another",
        "INTJ": "yes yeah oh ah eh okay ok hey uh um uhm hm",
        "NUM": "one",
        "PRON": "i you he she it we they my your his her its our their who what self own",
        "SCONJ": "when if because while whether although since",
        "VERB": "have do get go let say know want need make become give take come see look",
    }.items()
    for word in words.split()
}
