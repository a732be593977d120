package learn

import (
	"slices"
	"strings"

	"github.com/toolbind/toolbind/internal/core/wordset"
)

// personalNames are widespread names of people. Those that are also words or abbreviations, such as mark, max and jan, stay out.
var personalNames = wordset.In(`
	aaron abdul abigail adrian ahmad ahmed aisha akira albert alberto alejandro alex alexander alexandra alexey alice alicia alison
	amanda amelia amir amit amy ana ananya andre andrea andreas andrei andrew andy angela anita anna anne anthony antonio arjun arthur
	ashley barbara ben benjamin beth betty bob bobby brandon brenda brian bruce bruno camila carl carla carlos carmen carol caroline
	catherine charles charlie charlotte chloe chris christina christine christopher claire clara claudia craig cynthia dan daniel
	daniela dave david deborah deepak dennis diana diane diego dmitri dmitry donald donna dorothy douglas dylan eduardo edward elena
	elizabeth ellen emily emma eric erica erik erin ethan eva evan fatima felix fernando fiona francesco francisco fred gabriel gary
	george giovanni giulia giuseppe greg gregory hannah hans harry hassan heidi helen henry hiroshi hugo ian ibrahim igor irina isaac
	isabel isabella ivan jacob jake james jamie jane janet jason javier jeff jeffrey jennifer jenny jeremy jerry jesse jessica jill
	jim jimmy joan joao joe joel johann john johnny jon jonas jonathan jorge jose josé joseph josh joshua joyce juan judy julie
	justin karen karl kate katherine katie keith kelly kenji kenneth kevin kimberly klaus kyle larry lars laura lauren leo liam linda
	lisa liz lorenzo louis luca lucas lucy luis lukas luke mallory manuel marco marcus margaret maria marie mario martha martin mary
	matt matteo matthew megan melissa mia michael michelle miguel mike mohamed mohammad mohammed monica muhammad nancy natalia natalie
	natasha nathan nicholas nicolas nicole nina noah oleg olga oliver olivia omar pablo pamela patricia patrick paul paula pedro peggy
	pete peter philip pierre priya rachel rafael rahul raj rajesh ravi rebecca ricardo richard rick robert roberto roger ronald ruth
	ryan sam samantha samuel sandra sanjay sara sarah scott sean sebastian sergei sergey sharon simon sofia sophia sophie stefan
	stephanie stephen steve steven susan sven teresa thomas tim timothy tina todd tom tony trent tyler valerie vanessa victor vikram
	vincent vladimir walter wendy william yuki yusuf zach zoe zoë
	adams anderson chen clark davis doe edwards evans fernandez garcia gonzalez gupta harris hernandez huang ivanov jackson
	johnson jones khan kim kumar lee lewis liu lopez martinez miller moore mueller müller murphy nguyen patel perez petrov
	roberts robinson rodriguez rossi sanchez santos sato schmidt sharma silva singh smith suzuki tanaka taylor thompson wang williams
	zhang zhao`)

// namesPerson reports whether a key has the name of a person in it, as alice, johnSmith, bob1 and jsmith do.
func namesPerson(words []string) bool {
	const shortestAfterInitial = 5 // many words are a letter and a short name
	return slices.ContainsFunc(words, func(word string) bool {
		word = strings.TrimRight(word, "0123456789")
		if word == "" || isCommonWord(word) {
			return false
		}
		afterInitial := word[1:]
		return personalNames[word] || personalNames[afterInitial] && (len(afterInitial) >= shortestAfterInitial || afterInitial == "doe")
	})
}
