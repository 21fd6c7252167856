// Words with a known order, in English, Spanish, Portuguese, French, German and Dutch. Case and accents do not count.

export interface Scale {
  kind: 'yes-no' | 'pass-fail' | 'attendance' | 'letters' | 'rating';
  /** Lowest first. `|` separates the words for one step. */
  steps: string[];
  /** What each step is worth in a mean. Default: 1, 2, 3 and so on. */
  points?: number[];
  /** The lowest step that counts as a pass, or as a yes. */
  passFrom?: number;
  /** Words that appear among these, and are missing values. */
  unranked?: string;
}

/** A D is a distinction, and better than a C. Its letters are also on the scale from A to F, so it is not among `SCALES`. */
export const AUSTRALIAN_GRADES: Scale = {
  kind: 'letters',
  steps: ['f|fl|fa|n|nn|af|wf|wn|fail', 'p|ps|pa|pass', 'c|cr|credit', 'd|di|dn|distinction', 'hd|high distinction'],
  points: [0, 1, 2, 3, 4],
  passFrom: 1,
  unranked: 'w|wd|i|inc|ip',
};

export const SCALES: Scale[] = [
  {
    kind: 'yes-no',
    steps: [
      'no|n|false|f|nao|non|nein|nee|falso|faux|falsch|onwaar',
      'yes|y|true|t|si|sim|s|oui|o|ja|j|verdadero|verdadeiro|vrai|wahr|waar',
    ],
    points: [0, 1],
    passFrom: 1,
  },
  {
    kind: 'pass-fail',
    steps: [
      'fail|failed|not passed|no pass|incomplete|reprobado|reprobada|suspenso|suspendido|desaprobado|no apto|reprovado|reprovada|echec|echoue|ajourne|non valide|nicht bestanden|durchgefallen|gezakt|niet behaald|reprovado por falta|reprovado por faltas|reprovado por nota|reprovado por media|reprovado por frequencia|aj|def|defaillant|nb|endgultig nicht bestanden',
      'pass|passed|complete|aprobado|aprobada|apto|aprovado|aprovada|reussi|admis|valide|bestanden|geslaagd|behaald|aprovado por nota|aprovado por media|adm|be',
      'merit|notable',
      'distinction|sobresaliente',
    ],
    passFrom: 1,
    unranked: 'in progress|en curso|cursando|matriculado|trancado|dispensado|convalidado|an|angemeldet',
  },
  {
    kind: 'attendance',
    steps: [
      'absent|ausente|falta|abwesend|afwezig',
      'late|tardy|tarde|atrasado|retard|en retard|verspatet|te laat',
      'present|attended|presente|anwesend|aanwezig',
    ],
    passFrom: 1,
  },
  { kind: 'attendance', steps: ['a', 'l|t', 'p'], passFrom: 1, unranked: 'e' },
  {
    kind: 'letters',
    steps: ['f|wf', 'fx', 'e', 'd-', 'd', 'd+', 'c-', 'c', 'c+', 'b-', 'b', 'b+', 'a-', 'a', 'a+|a*'],
    points: [0, 0.3, 0.5, 0.7, 1, 1.3, 1.7, 2, 2.3, 2.7, 3, 3.3, 3.7, 4, 4.3],
    passFrom: 3,
    unranked: 'w|wd|wp|i|inc|ip|p|np|s|u|au|cr|nc|nr|tr',
  },
  {
    kind: 'rating',
    steps: [
      'none|ninguno|ninguna|nenhum|nenhuma|aucun|aucune|keine|geen',
      'very low|muy bajo|muy baja|muito baixo|muito baixa|tres faible|tres bas|sehr niedrig|sehr gering|zeer laag',
      'low|bajo|baja|baixo|baixa|faible|bas|basse|niedrig|gering|laag',
      'medium|mid|med|middle|moderate|average|medio|media|moderado|moderada|moyen|moyenne|modere|mittel|gemiddeld|midden',
      'high|alto|alta|eleve|elevee|haut|haute|fort|hoch|hoog',
      'very high|muy alto|muy alta|muito alto|muito alta|tres eleve|tres haut|sehr hoch|zeer hoog',
    ],
    points: [0, 1, 2, 3, 4, 5],
  },
  {
    kind: 'rating',
    steps: [
      "strongly disagree|totally disagree|completely disagree|totalmente en desacuerdo|muy en desacuerdo|discordo totalmente|pas du tout d'accord|stimme uberhaupt nicht zu|stimme gar nicht zu|trifft gar nicht zu|helemaal oneens|helemaal mee oneens|zeer oneens",
      "disagree|en desacuerdo|discordo|pas d'accord|stimme nicht zu|trifft nicht zu|oneens|mee oneens",
      "somewhat disagree|slightly disagree|algo en desacuerdo|discordo parcialmente|plutot pas d'accord|stimme eher nicht zu|trifft eher nicht zu|enigszins oneens",
      "neutral|neither agree nor disagree|neither|undecided|ni de acuerdo ni en desacuerdo|neutro|indiferente|nem concordo nem discordo|neutre|ni d'accord ni pas d'accord|teils teils|weder noch|neutraal",
      "somewhat agree|slightly agree|algo de acuerdo|concordo parcialmente|plutot d'accord|stimme eher zu|trifft eher zu|enigszins eens",
      "agree|de acuerdo|concordo|d'accord|stimme zu|trifft zu|eens|mee eens",
      "strongly agree|totally agree|completely agree|totalmente de acuerdo|muy de acuerdo|concordo totalmente|tout a fait d'accord|stimme voll zu|stimme voll und ganz zu|trifft voll zu|helemaal eens|helemaal mee eens|zeer eens",
    ],
    points: [1, 2, 2.5, 3, 3.5, 4, 5],
  },
  {
    kind: 'rating',
    steps: [
      'never|nunca|jamais|nie|niemals|nooit',
      'almost never|casi nunca|quase nunca|presque jamais|fast nie|bijna nooit',
      'rarely|seldom|rara vez|raramente|rarement|selten|zelden',
      'sometimes|occasionally|a veces|as vezes|parfois|manchmal|gelegentlich|soms',
      'often|frequently|a menudo|frecuentemente|frequentemente|souvent|oft|haufig|vaak',
      'usually|mostly|very often|almost always|casi siempre|quase sempre|tres souvent|presque toujours|meistens|sehr oft|fast immer|meestal|bijna altijd',
      'always|siempre|sempre|toujours|immer|altijd',
    ],
  },
  {
    kind: 'rating',
    steps: [
      'very poor|very bad|muy malo|muy mala|muito mau|pessimo|tres mauvais|sehr schlecht|ungenugend|zeer slecht',
      'poor|bad|unsatisfactory|malo|mala|insuficiente|deficiente|mau|ruim|mauvais|insuffisant|schlecht|mangelhaft|slecht|onvoldoende',
      'below average|ausreichend|matig',
      'fair|average|satisfactory|regular|suficiente|razoavel|passable|moyen|befriedigend|voldoende',
      'above average|assez bien|ruim voldoende',
      'good|bueno|buena|bien|bom|boa|bon|gut|goed',
      'very good|muy bueno|muy buena|muito bom|tres bien|tres bon|sehr gut|zeer goed',
      'excellent|outstanding|excelente|otimo|ausgezeichnet|uitstekend',
    ],
  },
  {
    kind: 'rating',
    steps: [
      'very dissatisfied|very unsatisfied|muy insatisfecho|muito insatisfeito|tres insatisfait|sehr unzufrieden|zeer ontevreden',
      'dissatisfied|unsatisfied|somewhat dissatisfied|insatisfecho|insatisfeito|insatisfait|unzufrieden|ontevreden',
      'neutral|neither satisfied nor dissatisfied|neutro|neutre|neutraal',
      'satisfied|somewhat satisfied|satisfecho|satisfeito|satisfait|zufrieden|tevreden',
      'very satisfied|muy satisfecho|muito satisfeito|tres satisfait|sehr zufrieden|zeer tevreden',
    ],
  },
  { kind: 'rating', steps: ['red', 'amber|yellow', 'green'] },
  {
    kind: 'rating',
    steps: [
      'academic dismissal|dismissal|dismissed',
      'academic suspension|suspension|suspended',
      'academic probation|probation',
      'academic warning|warning',
      'good standing|good',
      "dean's list|honors",
    ],
    unranked: 'no credit courses attempted',
  },
];
