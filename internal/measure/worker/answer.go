package worker

import (
	"context"
	"fmt"
)

// answerEach plays each case alone, so that what it gives can be had again from that case alone.
func (s *server[C, R]) answerEach(ctx context.Context, r request) (reply Reply, err error) {
	cases, err := s.task.Parse(r.Cases)
	if err != nil {
		return reply, err
	}
	for i := range cases {
		engine, err := s.task.NewEngine(r.Job.Engine)
		if err != nil {
			return reply, err
		}
		reply.Answers = append(reply.Answers, s.answerOne(ctx, engine, cases[i:i+1]))
	}
	return reply, ctx.Err()
}

// answerOne takes a panic for an answer, so that a case that crashes an engine can be shrunk like any other.
func (s *server[C, R]) answerOne(ctx context.Context, engine Engine[C, R], one []C) (answer string) {
	defer func() {
		if cause := recover(); cause != nil {
			answer = fmt.Sprint("panic: ", cause)
		}
	}()
	if engine.Accept(&one[0]) != nil {
		return ""
	}
	out := make([]R, 1)
	if err := engine.Run(ctx, one, out); err != nil {
		return "error: " + err.Error()
	}
	return string(s.task.AppendResult(&out[0], nil))
}
