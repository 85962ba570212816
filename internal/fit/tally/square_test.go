package tally

import (
	"fmt"
	"strings"
	"testing"

	"settle.example/settle/table"
)

func TestSquaresWithOtherColumns(t *testing.T) {
	for _, text := range []string{
		"a,b,c\n0,1,2\n3,0,4\n5,6,0\n",
		",a,b,c\n0,0,1,2\n1,3,0,4\n2,5,6,0\n",
		",a,b,c\nc,5,6,-\nA,-,1,2\nb,3,-,4\n",
		"a,b,c,item\n0,1,2,a\n3,0,4,b\n5,6,0,c\n",
		"a,b,c,notes\n0,1,2,fine\n3,0,4,\n5,6,0,\n",
		"x,a,b,c,All\na,0,1,2,3\nb,3,0,4,7\nc,5,6,0,11\nAll,8,7,6,21\n",
	} {
		tab, err := table.Read(t.Context(), strings.NewReader(text), "t", table.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if s, err := ReadSquare(tab); err != nil || fmt.Sprint(s.Items, s.Wins) != "[a b c] [[0 1 2] [3 0 4] [5 6 0]]" {
			t.Errorf("%q gave %v, %v", text, s, err)
		}
	}
}
