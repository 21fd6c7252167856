// What a header says about a column's part in a file's structure, in English, Spanish, Portuguese, French, German and Dutch.
import { fold } from '../vocabulary/scale-words.ts';
import { hasConcept, isConcept, wordsOf as knownWordsOf, wordFor } from '../vocabulary/words.ts';
import { isDateLike } from './values/dates.ts';

const JOINING_WORDS = /^(?:of|the|de|del|do|da|du|des|d|l|la|der|van)$/;

function wordsOf(header: string): string[] {
  const spaced = header.replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2').replace('#', ' no ');
  return fold(spaced)
    .split(/[^a-z\d]+/)
    .filter((word) => word && !JOINING_WORDS.test(word));
}

const anyWord = (words: string) => {
  const pattern = new RegExp(`^(?:${words})$`);
  return (header: string): boolean => wordsOf(header).some((word) => pattern.test(word));
};

const NUMBER =
  'id|identifier|guid|uuid|number|no|nr|num|nummer|numero|n|code|codigo|cod|key|ref|identifiant|identificador|kennung';
const FILLER = `${NUMBER}|name|title|nombre|nome|nom|naam|academic|academico|academique|lectivo|letivo|scolaire|school`;

/** For headers that name the thing itself: "Term code" is a term, and "Term GPA" is not. */
const onlyWords = (words: string, filler = FILLER) => {
  const core = new RegExp(`^(?:${words})(?:${filler})?$`);
  const extra = new RegExp(`^(?:${filler})$`);
  return (header: string): boolean => {
    const rest = wordsOf(header).filter((word) => !extra.test(word));
    return rest.length > 0 && rest.every((word) => core.test(word));
  };
};

const STUDENT =
  'student|stud|stu|learner|pupil|estudiante|alumno|alumna|aluno|estudante|etudiant|eleve|apprenant|studenten|studierenden?|schuler|leerling|deelnemer';
const PERSON =
  'user|person|enroll?ment|participant|candidate|applicant|usuario|utilizador|utilisateur|benutzer|nutzer|gebruiker';
const numberOf = (who: string) =>
  `(?:anon|anonymous|hashed|unique)?(?:(?:${who})(?:id)?(?:${NUMBER})|(?:${NUMBER})(?:${who}))`;

/** Best first. Matched against a header's words run together. */
const ID_HEADERS = [
  `${numberOf(STUDENT)}|matrikel(?:nummer|nr)?|(?:${NUMBER})matricula|matricule|mtknr|matrnr|(?:${NUMBER})(?:apogee|control)|mcid|emplid|bannerid|spridenid|sis(?:user)?id|orgdefinedid|husid`,
  `${numberOf(PERSON)}|id(?:number|nummer)|numeroidentification|(?:roll|registration|reg|matric|matriculation)(?:no|number)|uid|pidm|sid|nia|ine`,
  'id|identifier|identifiant|identificador',
  `${STUDENT}|matricula`,
  'username|login|netid|user|usuario|utilisateur|benutzername|gebruikersnaam|(?:student)?email(?:address|adresse|adres)?|correo(?:electronico)?|courriel',
  'cwid|sprcode|usn|rut|boleta',
].map((pattern) => new RegExp(`^(?:${pattern})$`));

/** The rank of a bare "id", which can also be a row's own number. */
export const BARE_ID_RANK = 2;

/** How surely a header names the student: 0 is best, and Infinity is not at all. */
export function idRank(header: string): number {
  const key = header.length > 60 ? '' : wordsOf(header).join('');
  const rank = ID_HEADERS.findIndex((pattern) => pattern.test(key));
  return rank < 0 ? Number.POSITIVE_INFINITY : rank;
}

export const isIdHeader = (header: string): boolean => Number.isFinite(idRank(header));
/** Sure enough to tell a header from a row: cells such as "student" and "sid" are not. */
export const isStudentIdHeader = (header: string): boolean =>
  idRank(header) === 0 || /^(?:user[ _]?)?id$/i.test(header);
export const endsInId = (header: string): boolean => /^(?:id|guid|uuid)$/.test(wordsOf(header).at(-1) ?? '');

const COURSE =
  'course|module|subject|class|unit|crn|materia|asignatura|curso|disciplina|componente|cours|matiere|ue|kurs|fach|modul|veranstaltung|vak|cursus';
const TASK =
  'assessment|assignment|quiz|exam|test|item|question|evaluacion|tarea|avaliacao|prova|epreuve|examen|prufungs?|aufgabe|toets|opdracht';

export const isCourseHeader = onlyWords(COURSE, `${FILLER}|prefix|curricular`);
export const isTaskHeader = onlyWords(TASK, `${FILLER}|type`);
export const isYearHeader = onlyWords('year|yr|ano|anio|annee|(?:studien|schul)?jahr|(?:studie|college|school)?jaar');
export const isTermHeader = onlyWords(
  'term|strm|semester|sem|trimester|quarter|period|presentation|week|month|periodo|semestre|trimestre|cuatrimestre|ciclo|semana|mes|periode|semaine|mois|woche|monat|blok|maand',
);
export const isDayHeader = onlyWords(
  'date|day|time|timestamp|datetime|ts|timecreated|created|fecha|dia|data|jour|horodatage|datum|tag|zeit|zeitstempel|dag|tijd|tijdstip',
  `${NUMBER}|at|on|utc|unix|epoch|ms|event|activity|access|log|submitted|submission|hora|heure`,
);
export const isActionHeader = onlyWords(
  'event|action|activity|verb|page|url|resource|component|site|evento|accion|acao|actividad|atividade|evenement|activite|ereignis|aktion|aktivitat|gebeurtenis|actie|activiteit',
  `${FILLER}|type|tipo`,
);
export const isGradeHeader = anyWord(
  '(?:final|letter)?grades?|marks?|scores?|c?gpa|results?|letter|exam|quiz|midterm|notas?|calificacion|promedio|puntaje|media|classificacao|conceito|note|moyenne|punkte|(?:eind)?cijfer',
);
export const isActivityHeader = anyWord(
  '(?:event|click|view|pageview|visit|login|post|session|hit|action|interaction|download|video|message|submission|minute|second|clic|clique|klick|acceso|acesso|visita|connexion|aufrufe|bezoeken)s?|count|access|duration|activity',
);
/** Amounts that add up over a student's rows. */
export const isAmountHeader = anyWord('credits?|hours|units|ects|creditos?|horas|heures|stunden|studiepunten|uren');
export const isRunningHeader = anyWord('cumul\\w*|cum|cgpa|acumulad[oa]s?|kumuliert|balance|saldo|solde');
export const isAttemptHeader = anyWord('attempts?|vez|intentos?|tentativas?|tentatives?|versuch|poging');
/** Rows or counts of what went wrong, where more is not more engagement. */
export function isLapseHeader(header: string): boolean {
  const words = knownWordsOf(header);
  return (
    hasConcept(words, 'absence', 'late', 'warning', 'failed') ||
    words.some(({ text, negated }) => negated || /^fines?$/.test(text))
  );
}

/** A register's columns may be headed by their days. */
export const isAttendanceHeader = (header: string): boolean =>
  hasConcept(knownWordsOf(header), 'attendance') || isDateLike(header);

/** Marks and attendance, which have a highest possible value. */
export function isBoundedHeader(header: string): boolean {
  const words = knownWordsOf(header);
  return (
    hasConcept(words, 'grade', 'points', 'assessment', 'passed', 'submitted', 'attendance', 'absence') &&
    !hasConcept(words, 'date', 'identifier', 'cohort')
  );
}

const saysChange = anyWord(
  'change|trend|diff|difference|delta|gain|z|cambio|tendencia|variacion|variacao|evolution|ecart|anderung|verandering',
);

/**
 * "Days since last login", "Absences" and "GPA". Under "Absent" a −1 may be a yes, under "Days late" a day early, and
 * under "Quiz" a penalty. The header alone decides, so that part of a file is read as the whole is.
 */
export function isNeverNegativeHeader(header: string): boolean {
  const words = knownWordsOf(header);
  if (saysChange(header) || hasConcept(words, 'money')) return false;
  if (hasConcept(words, 'since') || (hasConcept(words, 'last') && hasConcept(words, 'days'))) return true;
  if (words.some(({ text }) => /^[cs]?gpa$/.test(text))) return true;
  const lapse = wordFor(words, 'absence', 'late', 'warning', 'failed', 'repeated');
  if (!lapse || (isConcept(lapse, 'late') && hasConcept(words, 'days', 'hours'))) return false;
  return words.some(
    (word) =>
      isConcept(word, 'count', 'courses', 'credits', 'lessons', 'days', 'hours') ||
      (word.text.endsWith('s') && (word === lapse || isConcept(word, 'submitted', 'assessment'))),
  );
}

const saysLength = anyWord(
  'spent|total|duration|duracion|duracao|duree|dauer|duur|tiempo|tempo|temps|online|study|on|in',
);

/** "Time on VLE" and "Total activity", but not "Login time". */
export function isDurationHeader(header: string): boolean {
  const words = knownWordsOf(header);
  return saysLength(header) && hasConcept(words, 'activity') && !hasConcept(words, 'last', 'date', 'adverse');
}

const hasCodeWord = anyWord(
  'id|guid|uuid|code|cod|codigo|cip\\d*|crn|zip|postcode|phone|telefono|telefone|telephone|telefon|ip|section|room|group|grupo',
);

export const endsInNumber = (header: string): boolean =>
  /^(?:number|no|nbr|\w*nr|\w*nummer)$/.test(wordsOf(header).at(-1) ?? '');

export const isCodeHeader = (header: string): boolean =>
  hasCodeWord(header) || isIdHeader(header) || endsInNumber(header);
