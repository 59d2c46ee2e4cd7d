CREATE TRIGGER fault AFTER UPDATE OF num_comments ON issue WHEN NEW.num_comments < OLD.num_comments
BEGIN
  UPDATE issue SET num_comments = OLD.num_comments WHERE id = NEW.id;
END;
