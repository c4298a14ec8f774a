//! Keeps marks with their students when ids change, and with their hand-ins when owners change.

use std::collections::HashMap;

use super::book::{MarkBook, StudentMarks, WorkMarks};
use crate::class::intake::is_like_a_group;
use crate::class::results::{Results, Student};
use crate::class::roster::names_conflict;

impl MarkBook {
    /// Files the marks under the students whom they are for in these results.
    pub fn follow(&mut self, results: &Results) {
        self.follow_students(&results.students);
        self.follow_hand_ins(results);
    }

    /// Files the marks under the students' present ids, which a roster can change. Marks whose id
    /// has become somebody else's are moved out of that student's way.
    pub fn follow_students(&mut self, students: &[Student]) {
        let mut known_as: HashMap<&str, Vec<&Student>> = HashMap::new();
        for student in students {
            for id in student.ids() {
                known_as.entry(id).or_default().push(student);
            }
        }
        let candidates = |id: &str, marks: &StudentMarks| {
            let all = known_as.get(id).into_iter().flatten().copied();
            Vec::from_iter(all.filter(|student| !marks.cannot_be_for(student)))
        };
        let is_in_place = |id: &String, marks: &mut StudentMarks| {
            candidates(id, marks).iter().any(|it| it.id == *id)
        };
        let displaced = self.students.extract_if(.., |id, it| !is_in_place(id, it));
        for (mut id, mut marks) in Vec::from_iter(displaced) {
            let ids = [&id].into_iter().chain(&marks.other_ids);
            let mut heirs: Vec<&Student> = ids.flat_map(|id| candidates(id, &marks)).collect();
            heirs.dedup_by_key(|student| &student.id);
            match heirs[..] {
                [heir] if !self.students.contains_key(&heir.id) => id.clone_from(&heir.id),
                _ if students.iter().any(|student| student.id == id) => {
                    marks.other_ids.push(id.clone());
                    id = format!("{id} ({})", marks.name);
                }
                _ => {}
            }
            self.students.insert(id, marks);
        }
    }

    /// Moves the marks on a program that has been given to another student. Marks that this student
    /// has for the problem are never overwritten.
    fn follow_hand_ins(&mut self, results: &Results) {
        let mut owners: HashMap<[&str; 3], Vec<&str>> = HashMap::new();
        for graded in &results.results {
            let judgement = &graded.judgement;
            let hash = judgement.source_hash.as_deref().unwrap_or_default();
            let program = [&judgement.problem, &judgement.submission, hash];
            owners.entry(program).or_default().push(&graded.student);
        }
        let mut moves = Vec::new();
        for (id, marks) in &self.students {
            for (problem, WorkMarks { made_for, .. }) in &marks.problems {
                let program = [problem, &made_for.path, &made_for.source_hash];
                if let Some([owner]) = owners.get(&program.map(String::as_str)).map(Vec::as_slice)
                    && owner != id
                    && let Some(heir) = results.students.iter().find(|it| it.id == *owner)
                {
                    moves.push((id.clone(), problem.clone(), heir));
                }
            }
        }
        for (id, problem, heir) in moves {
            if self
                .work(&heir.id, &problem)
                .is_some_and(WorkMarks::has_effect)
            {
                continue;
            }
            let marks = self.students.get_mut(&id);
            if let Some(work) = marks.and_then(|marks| marks.problems.remove(&problem)) {
                self.entry(heir).problems.insert(problem, work);
                self.prune();
            }
        }
    }
}

impl StudentMarks {
    fn cannot_be_for(&self, student: &Student) -> bool {
        let is_named = !self.name.is_empty() && !student.name.is_empty();
        let was_a_group = is_like_a_group(&self.name);
        self.name != student.name
            && is_named
            && (was_a_group || names_conflict(&self.name, &student.name))
    }
}
